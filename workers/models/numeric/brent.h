/* Minimisation in one variable by golden sections and parabolas (Brent 1973, chapter 5). */
#ifndef NUMERIC_BRENT_H
#define NUMERIC_BRENT_H

/* The head of the caller's own structure. */
struct curve {
    double (*at)(const struct curve *curve, double x);
};

/* A local minimum between the limits, to within about 0.0001, as R's optimize() finds it. */
double brent_minimise(const struct curve *curve, double low, double high);

#endif
