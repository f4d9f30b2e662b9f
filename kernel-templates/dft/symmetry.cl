{# What the real transforms know about a spectrum's symmetry. #}
{% if real_rows %}

// A real signal's spectrum at (k, y) is the conjugate of that at (WIDTH - k, mirror_row(y)).
INLINE int mirror_row(int y, int height) { return {{ "y" if ROWS else "y == 0 ? 0 : height - y" }}; }

// The edge columns of the half spectrum mirror onto themselves.
INLINE bool is_edge(int k) { return k == 0 || 2 * k == WIDTH; }
{% endif %}
{% if COSINE %}

// A cosine transform is the real FFT of the even values and then the odd ones backwards, with each bin
// turned and parted in two (Makhoul).
INLINE int evens_then_odds(int n) { return 2 * n < WIDTH ? 2 * n : 2 * (WIDTH - n) - 1; }
{% endif %}
{% if UNTANGLE_INPUT or UNTANGLE_OUTPUT %}

// A real row is transformed as half as many complex values. Given bins k and LENGTH - k of that
// transform, this is twice bin k of the row's. On conjugated bins it goes the other way.
INLINE complex_t untangle(complex_t bin, complex_t mirror, complex_t rotation)
{
    return bin + conjugate(mirror) - times_i(multiply(rotation, bin - conjugate(mirror)));
}
{% endif %}
