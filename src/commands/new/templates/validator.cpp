// Reads an input on stdin. Exit with 0 if it is valid, and otherwise with 1 and the reason on
// stderr. `judge stress` and `add` keep no input that it rejects.

#include <cstdlib>
#include <iostream>
#include <string>
using namespace std;

void require(bool holds, const string& rule) {
    if (holds) return;
    cerr << "expected " << rule << '\n';
    exit(1);
}

int main() {
    require(cin.peek() != EOF, "an input that is not empty");
}
