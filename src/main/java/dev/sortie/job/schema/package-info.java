/**
 * The JSON in which jobs are stored and sent between replicas: format 2. Every domain type has a record here whose component names
 * are the JSON's, so a domain class can be renamed or reshaped without changing a stored byte. A member may be added if
 * it is optional. Any other change needs a new format and a migration.
 */
@NullMarked
package dev.sortie.job.schema;

import org.jspecify.annotations.NullMarked;
