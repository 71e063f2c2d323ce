// Run as `gen SEED SIZE`, with SIZE from 1 to 100. Prints one valid input, which should be the
// same for the same arguments, and small for a small SIZE.

#include <iostream>
#include <random>
#include <string>
using namespace std;

mt19937_64 engine;

long long between(long long low, long long high) {
    return uniform_int_distribution<long long>(low, high)(engine);
}

int main(int, char** argv) {
    engine.seed(stoull(argv[1]));
    const long long size = stoll(argv[2]);

    const long long n = between(1, size);
    cout << n << '\n';
}
