/**
 * Seeded generators of synthetic input, and the formats and encodings that it is written in. To add an input, add a
 * table to {@link Tables} or implement {@link Dataset}.
 */
package dev.sortie.benchmark.data;
