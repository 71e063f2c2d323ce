//! The largest numbers of a special form within some bounds. Each function is a `Sequence`.

use crate::shape::expr::Interval;

/// Up to here a product of two numbers fits an `i128`.
const MAX: i128 = i64::MAX as i128;
/// Enough to be the factors of any highly composite number, and the witnesses for any prime.
const SMALL_PRIMES: [i128; 15] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47];

pub fn prime(interval: Interval, _count: usize) -> Option<Vec<i128>> {
    largest(interval, prime_up_to)
}

pub fn prime_square(interval: Interval, _count: usize) -> Option<Vec<i128>> {
    largest(interval, |high| Some(prime_up_to(high.isqrt())?.pow(2)))
}

pub fn semiprime(interval: Interval, _count: usize) -> Option<Vec<i128>> {
    largest(interval, |high| {
        let larger = prime_up_to(high.isqrt())?;
        Some(larger * prime_up_to(larger - 1)?)
    })
}

pub fn near_power_of_two<const OFFSET: i8>(interval: Interval, _count: usize) -> Option<Vec<i128>> {
    let offset = i128::from(OFFSET);
    largest(interval, |high| Some((1 << (high - offset).checked_ilog2()?) + offset))
}

pub fn highly_composite(interval: Interval, _count: usize) -> Option<Vec<i128>> {
    largest(interval, |high| Some(most_divisors(high as u64, &SMALL_PRIMES, u32::MAX).1.into()))
}

fn largest(interval: Interval, up_to: impl Fn(i128) -> Option<i128>) -> Option<Vec<i128>> {
    let number = up_to(interval.high.clamp(1, MAX))?;
    interval.contains(number).then(|| vec![number])
}

/// The most divisors of any product of `primes` up to `high`, and that product. Its exponents never
/// rise from one prime to the next.
fn most_divisors(high: u64, primes: &[i128], max_exponent: u32) -> (u32, u64) {
    let Some((&prime, later)) = primes.split_first() else { return (1, 1) };
    let powers = (1..=max_exponent).map_while(|exponent| {
        let power = (prime as u64).checked_pow(exponent).filter(|&power| power <= high)?;
        let (divisors, rest) = most_divisors(high / power, later, exponent);
        Some((divisors * (exponent + 1), rest * power))
    });
    powers.max().unwrap_or((1, 1))
}

fn prime_up_to(high: i128) -> Option<i128> {
    (2..=high).rev().find(|&number| is_prime(number))
}

/// The Miller-Rabin test, for a number from 2 to [`MAX`].
fn is_prime(number: i128) -> bool {
    if let Some(&factor) = SMALL_PRIMES.iter().find(|&&prime| number % prime == 0) {
        return factor == number;
    }
    let twos = (number - 1).trailing_zeros();
    let odd = (number - 1) >> twos;
    SMALL_PRIMES.iter().all(|&base| {
        let power = power_mod(base, odd, number);
        let squares = std::iter::successors(Some(power), |power| Some(power * power % number));
        power == 1 || squares.take(twos as usize).any(|square| square == number - 1)
    })
}

fn power_mod(base: i128, exponent: i128, modulus: i128) -> i128 {
    (0..=exponent.ilog2()).rev().fold(1, |power, bit| {
        let square = power * power % modulus;
        if exponent >> bit & 1 == 1 { square * base % modulus } else { square }
    })
}
