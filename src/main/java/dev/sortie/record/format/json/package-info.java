/** NDJSON and JSON. */
@NullMarked
package dev.sortie.record.format.json;

import org.jspecify.annotations.NullMarked;
