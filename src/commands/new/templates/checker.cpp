// Run as `checker INPUT OUTPUT ANSWER`. ANSWER is an empty file if the case has none.
// Exit with 0 if OUTPUT is right, 1 if it is wrong, and 3 if it cannot be judged.
// What goes to stderr is shown with the verdict.

#include <fstream>
#include <iostream>
#include <iterator>
#include <string>
#include <vector>
using namespace std;

vector<string> tokens(const char* path) {
    ifstream file(path);
    return {istream_iterator<string>(file), {}};
}

int quit(int status, const string& message) {
    cerr << message << '\n';
    return status;
}

int main(int, char** argv) {
    const auto input = tokens(argv[1]), output = tokens(argv[2]), answer = tokens(argv[3]);

    // As it stands, only the expected answer passes.
    if (answer.empty()) return quit(3, "there is no answer to compare with");
    if (output != answer) return quit(1, "the output is not the expected answer");
}
