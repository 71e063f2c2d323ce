#include <algorithm>
#include <iostream>
#include <string>
#include <vector>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);

    // Replace this with your solution. It prints the sum of the numbers it reads.
    long long sum = 0;
    for (long long number; cin >> number;) sum += number;
    cout << sum << '\n';
}
