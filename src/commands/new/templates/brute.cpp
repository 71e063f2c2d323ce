// Reads an input on stdin and prints the right answer, however slowly.
// `judge stress`, `add` and `bless` take their expected outputs from it.

#include <algorithm>
#include <iostream>
#include <string>
#include <vector>
using namespace std;

int main() {
    cerr << "the brute force is not written yet\n";
    return 1;
}
