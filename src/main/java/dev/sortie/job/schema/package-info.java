/**
 * The JSON in which jobs are stored and sent between replicas: format 2. Each domain type maps to a record here whose
 * components are the JSON's members, so a domain class can be renamed without changing a stored byte. An optional
 * member may be added; any other change needs a new format and a migration. {@code WireFormatTest} pins all names.
 */
@NullMarked
package dev.sortie.job.schema;

import org.jspecify.annotations.NullMarked;
