// A GPU has no integer divider. A division finds a reciprocal first, in a chain of some twenty
// instructions, so a divisor that will be used again keeps its own.
struct Divisor {
    unsigned value, reciprocal;  // in units of 2^-32, rounded down

    __device__ explicit Divisor(unsigned value) : value(value), reciprocal(~0u / value) {}

    struct Answer {
        int quotient, remainder;
    };

    // The guess is right, or one too small.
    __device__ Answer into(int number) const {
        unsigned guess = __umulhi(number, reciprocal), rest = number - guess * value;
        bool short_by_one = rest >= value;
        return {int(guess + short_by_one), int(rest - short_by_one * value)};
    }
};
