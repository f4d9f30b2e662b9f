{# Real and complex arithmetic at the kernel's depth. #}
typedef {{ real }} real_t;
typedef {{ real }}2 complex_t;

INLINE complex_t conjugate(complex_t a) { return (complex_t)(a.x, -a.y); }
INLINE complex_t times_i(complex_t a) { return (complex_t)(-a.y, a.x); }

// k * a + b
INLINE complex_t mul_add(real_t k, complex_t a, complex_t b)
{
    return (complex_t)(fma(k, a.x, b.x), fma(k, a.y, b.y));
}

INLINE complex_t multiply(complex_t a, complex_t b) { return mul_add(a.x, b, a.y * times_i(b)); }
