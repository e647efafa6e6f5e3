#include "models/numeric/linear.h"

#include "models/numeric/statistics.h"

#include <math.h>
#include <stdlib.h>

#define DEPENDENCE_TOLERANCE 1e-9
#define ORTHOGONALITY_TOLERANCE 1e-14

enum { MAX_SWEEPS = 40 };

/* a = L D L', with the inverse of D on the diagonal and L D in the upper triangle. */
bool linear_solve(double *a, int n, double *b)
{
    for (int j = 0; j < n; j++) {
        double *pivot = a + j * n;
        if (!(pivot[j] > 0))
            return false;
        pivot[j] = 1 / pivot[j];
        for (int i = j + 1; i < n; i++) {
            double *row = a + i * n;
            const double multiple = row[j] * pivot[j];
            pivot[i] = row[j];
            b[i] -= multiple * b[j];
            for (int k = j + 1; k <= i; k++)
                row[k] -= multiple * pivot[k];
        }
    }
    for (int j = n - 1; j >= 0; j--) {
        for (int i = n - 1; i > j; i--)
            b[j] -= a[j * n + i] * b[i];
        b[j] *= a[j * n + j];
    }
    return true;
}

static void project_out(const double *orthonormal, int count, int rows, double *x, double *parts)
{
    for (int k = 0; k < count; k++) {
        const double *other = orthonormal + (size_t)k * (size_t)rows;
        parts[k] = dot_product(other, x, rows);
        for (int t = 0; t < rows; t++)
            x[t] -= parts[k] * other[t];
    }
}

double linear_orthogonalise(const double *orthonormal, int count, int rows, double *column,
                            double *parts)
{
    const double before = sqrt(dot_product(column, column, rows));
    project_out(orthonormal, count, rows, column, parts);
    const double after = sqrt(dot_product(column, column, rows));
    const bool independent = after > DEPENDENCE_TOLERANCE * before;
    for (int t = 0; t < rows; t++)
        column[t] = independent ? column[t] / after : 0;
    return independent ? after : 0;
}

/* r[j * n + i] is row i of column j of an upper triangle. */
static void substitute_back(const double *r, int n, double *x)
{
    for (int j = n - 1; j >= 0; j--) {
        x[j] = r[j * n + j] > 0 ? x[j] / r[j * n + j] : 0;
        for (int i = 0; i < j; i++)
            x[i] -= r[j * n + i] * x[j];
    }
}

bool linear_regress(double *columns, int count, int rows, double *y, double *coefficients,
                    double *variances)
{
    double *r = calloc((size_t)count * ((size_t)count + 1) + 1, sizeof *r);
    if (!r)
        return false;
    for (int j = 0; j < count; j++)
        r[j * count + j] = linear_orthogonalise(columns, j, rows,
                                                columns + (size_t)j * (size_t)rows, r + j * count);
    project_out(columns, count, rows, y, coefficients);
    substitute_back(r, count, coefficients);
    double *inverse = r + count * count;
    for (int j = 0; variances && j < count; j++) {
        for (int i = 0; i < count; i++)
            inverse[i] = i == j;
        substitute_back(r, count, inverse);
        for (int i = 0; i < count; i++)
            variances[i] = (j ? variances[i] : 0) + inverse[i] * inverse[i];
    }
    free(r);
    return true;
}

static void turn(double *a, double *b, int n, double cosine, double sine)
{
    for (int t = 0; t < n; t++) {
        const double first = a[t];
        a[t] = cosine * first - sine * b[t];
        b[t] = sine * first + cosine * b[t];
    }
}

void linear_rotate(double *columns, int count, int rows, double *rotation)
{
    for (int i = 0; i < count * count; i++)
        rotation[i] = i % (count + 1) == 0;
    bool turned = true;
    for (int sweep = 0; turned && sweep < MAX_SWEEPS; sweep++) {
        turned = false;
        for (int i = 0; i < count; i++)
            for (int j = i + 1; j < count; j++) {
                double *a = columns + (size_t)i * (size_t)rows;
                double *b = columns + (size_t)j * (size_t)rows;
                const double aa = dot_product(a, a, rows), bb = dot_product(b, b, rows);
                const double ab = dot_product(a, b, rows);
                double cosine = 1, sine = 0;
                if (fabs(ab) > ORTHOGONALITY_TOLERANCE * sqrt(aa) * sqrt(bb)) {
                    const double z = (bb - aa) / (2 * ab);
                    const double tangent = copysign(1, z) / (fabs(z) + sqrt(1 + z * z));
                    cosine = 1 / sqrt(1 + tangent * tangent);
                    sine = cosine * tangent;
                } else if (aa >= bb) {
                    continue;
                }
                /* A quarter turn more changes their places. */
                const double c = aa < bb ? -sine : cosine, s = aa < bb ? cosine : sine;
                turn(a, b, rows, c, s);
                turn(rotation + i * count, rotation + j * count, count, c, s);
                turned = true;
            }
    }
}
