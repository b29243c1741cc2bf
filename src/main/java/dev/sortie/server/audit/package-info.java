/** What each request to the API was, and the audit log, which tells who made it and how it ended. */
@NullMarked
package dev.sortie.server.audit;

import org.jspecify.annotations.NullMarked;
