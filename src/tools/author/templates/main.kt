fun main() {
    val tokens: List<String> = System.`in`.bufferedReader().readText().split(Regex("\\s+"))

    // Replace this with your solution. It prints the sum of the numbers it reads.
    println(tokens.mapNotNull { it.toLongOrNull() }.sum())
}
