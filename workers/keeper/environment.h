#ifndef KEEPER_ENVIRONMENT_H
#define KEEPER_ENVIRONMENT_H

/* Turns the environment that a rank passed on into an interpreter's. */
void environment_prepare(unsigned threads);

#endif
