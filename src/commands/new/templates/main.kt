val input = System.`in`.bufferedReader()

fun main() {

}
