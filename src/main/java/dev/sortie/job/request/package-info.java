/** Parses and validates parameters, from a query string or a command line. */
@NullMarked
package dev.sortie.job.request;

import org.jspecify.annotations.NullMarked;
