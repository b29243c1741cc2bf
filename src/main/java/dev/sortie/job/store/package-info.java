/** The stores that the operator has named, and who may use each. */
@NullMarked
package dev.sortie.job.store;

import org.jspecify.annotations.NullMarked;
