/** Verifies every output with an independent implementation of each order. Start at {@link OutputVerifier}. */
package dev.sortie.benchmark.verification;
