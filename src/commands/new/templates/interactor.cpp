// Run as `interactor INPUT TOUT ANSWER`. INPUT is the case's .in file, which the solution never
// sees. Stdout goes to the solution, so flush each line, and stdin comes from it.
// Exit with 0 if the solution is right, 1 if it is wrong, and 3 if it cannot be judged.
// What goes to stderr is shown with the verdict.

#include <fstream>
#include <iostream>
#include <string>
using namespace std;

int quit(int status, const string& message) {
    cerr << message << '\n';
    return status;
}

int main(int, char** argv) {
    ifstream secret(argv[1]);
    cout << unitbuf;

    return quit(3, "the interactor is not written yet");
}
