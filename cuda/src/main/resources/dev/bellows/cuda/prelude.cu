// What translated Java needs: its arithmetic where that differs from C's, and the methods of the
// JDK and of Memory, named CLASS_METHOD_PARAMETERS.

#define DEVICE __device__ __forceinline__

typedef signed char i8;
typedef short i16;
typedef int i32;
typedef long long i64;
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;

// Any Java array.
struct Array {
  void* data;
  i32 length;
};

// Sums wrap, shift counts are masked, and dividing the least value by -1 does not overflow.
#define INTEGER_OPERATIONS(T, U, BITS)                                         \
  DEVICE T add(T a, T b) { return (U)a + (U)b; }                               \
  DEVICE T subtract(T a, T b) { return (U)a - (U)b; }                          \
  DEVICE T multiply(T a, T b) { return (U)a * (U)b; }                          \
  DEVICE T negate(T a) { return 0 - (U)a; }                                    \
  DEVICE T divide(T a, T b) { return b == -1 ? negate(a) : a / b; }            \
  DEVICE T modulo(T a, T b) { return b == -1 ? 0 : a % b; }                    \
  DEVICE T shiftLeft(T a, i32 by) { return (U)a << (by & (BITS - 1)); }        \
  DEVICE T shiftRight(T a, i32 by) { return a >> (by & (BITS - 1)); }          \
  DEVICE T shiftRightUnsigned(T a, i32 by) { return (U)a >> (by & (BITS - 1)); }

INTEGER_OPERATIONS(i32, u32, 32)
INTEGER_OPERATIONS(i64, u64, 64)

// Through the bits, because a GPU's own negation may replace a NaN.
DEVICE float negate(float a) { return __int_as_float(__float_as_int(a) ^ 1u << 31); }
DEVICE double negate(double a) {
  return __longlong_as_double(__double_as_longlong(a) ^ 1ull << 63);
}

template <class T>
DEVICE i32 compare(T a, T b, i32 unordered) {
  return a < b ? -1 : a > b ? 1 : a == b ? 0 : unordered;
}

DEVICE i32 saturateToInt(double a) {
  return a != a ? 0 : a >= 0x1p31 ? 0x7fffffff : a <= -0x1p31 ? -0x7fffffff - 1 : (i32)a;
}

DEVICE i64 saturateToLong(double a) {
  const i64 most = 0x7fffffffffffffffll;
  return a != a ? 0 : a >= 0x1p63 ? most : a <= -0x1p63 ? -most - 1 : (i64)a;
}

// A GPU faults on a misaligned load, so this reads byte by byte.
DEVICE i32 Memory_readInt_aBI(Array bytes, i32 offset) {
  const u8* at = (const u8*)bytes.data + offset;
  return at[0] | at[1] << 8 | at[2] << 16 | (u32)at[3] << 24;
}

DEVICE i64 Memory_readLong_aBI(Array bytes, i32 offset) {
  return (u32)Memory_readInt_aBI(bytes, offset) | (u64)Memory_readInt_aBI(bytes, offset + 4) << 32;
}

template <class T>
DEVICE T floorDivide(T a, T b) {
  return divide(a, b) - ((a ^ b) < 0 && modulo(a, b) != 0);
}

template <class T>
DEVICE T floorModulo(T a, T b) {
  T rest = modulo(a, b);
  return rest != 0 && (rest ^ b) < 0 ? rest + b : rest;
}

template <class T>
DEVICE T rotateLeft(T a, i32 by) {
  return shiftLeft(a, by) | shiftRightUnsigned(a, negate(by));
}

DEVICE i32 Math_abs_I(i32 a) { return a < 0 ? negate(a) : a; }
DEVICE i64 Math_abs_J(i64 a) { return a < 0 ? negate(a) : a; }
DEVICE double Math_abs_D(double a) { return __double_as_longlong(a) < 0 ? negate(a) : a; }
DEVICE i32 Math_min_II(i32 a, i32 b) { return a < b ? a : b; }
DEVICE i64 Math_min_JJ(i64 a, i64 b) { return a < b ? a : b; }
DEVICE i32 Math_max_II(i32 a, i32 b) { return a > b ? a : b; }
DEVICE i64 Math_max_JJ(i64 a, i64 b) { return a > b ? a : b; }
DEVICE i32 Math_floorDiv_II(i32 a, i32 b) { return floorDivide(a, b); }
DEVICE i64 Math_floorDiv_JI(i64 a, i32 b) { return floorDivide<i64>(a, b); }
DEVICE i64 Math_floorDiv_JJ(i64 a, i64 b) { return floorDivide(a, b); }
DEVICE i32 Math_floorMod_II(i32 a, i32 b) { return floorModulo(a, b); }
DEVICE i32 Math_floorMod_JI(i64 a, i32 b) { return floorModulo<i64>(a, b); }
DEVICE i64 Math_floorMod_JJ(i64 a, i64 b) { return floorModulo(a, b); }
DEVICE i64 Math_multiplyHigh_JJ(i64 a, i64 b) { return __mul64hi(a, b); }
DEVICE double Math_floor_D(double a) { return floor(a); }
DEVICE double Math_ceil_D(double a) { return ceil(a); }
DEVICE double Math_rint_D(double a) { return rint(a); }
DEVICE double Math_sqrt_D(double a) { return sqrt(a); }

DEVICE i32 Integer_bitCount_I(i32 a) { return __popc(a); }
DEVICE i32 Integer_compare_II(i32 a, i32 b) { return compare(a, b, 0); }
DEVICE i32 Integer_numberOfLeadingZeros_I(i32 a) { return __clz(a); }
DEVICE i32 Integer_numberOfTrailingZeros_I(i32 a) { return a ? __ffs(a) - 1 : 32; }
DEVICE i32 Integer_rotateLeft_II(i32 a, i32 by) { return rotateLeft(a, by); }
DEVICE i32 Integer_reverseBytes_I(i32 a) {
  return (rotateLeft(a, 8) & 0x00ff00ff) | (rotateLeft(a, 24) & 0xff00ff00);
}

DEVICE i32 Long_bitCount_J(i64 a) { return __popcll(a); }
DEVICE i32 Long_compare_JJ(i64 a, i64 b) { return compare(a, b, 0); }
DEVICE i32 Long_compareUnsigned_JJ(i64 a, i64 b) { return compare<u64>(a, b, 0); }
DEVICE i32 Long_numberOfLeadingZeros_J(i64 a) { return __clzll(a); }
DEVICE i32 Long_numberOfTrailingZeros_J(i64 a) { return a ? __ffsll(a) - 1 : 64; }
DEVICE i64 Long_rotateLeft_JI(i64 a, i32 by) { return rotateLeft(a, by); }
DEVICE i32 Long_signum_J(i64 a) { return compare<i64>(a, 0, 0); }
DEVICE i64 Long_reverseBytes_J(i64 a) {
  return (u64)Integer_reverseBytes_I(a) << 32 | (u32)Integer_reverseBytes_I(a >> 32);
}

DEVICE i32 Float_floatToIntBits_F(float a) { return a != a ? 0x7fc00000 : __float_as_int(a); }
DEVICE float Float_intBitsToFloat_I(i32 a) { return __int_as_float(a); }
DEVICE i32 Double_isNaN_D(double a) { return a != a; }
DEVICE i32 Double_isInfinite_D(double a) { return fabs(a) > 0x1.fffffffffffffp1023; }
DEVICE double Double_longBitsToDouble_J(i64 a) { return __longlong_as_double(a); }
DEVICE i64 Double_doubleToRawLongBits_D(double a) { return __double_as_longlong(a); }
DEVICE i64 Double_doubleToLongBits_D(double a) {
  return a != a ? 0x7ff8000000000000ll : __double_as_longlong(a);
}
