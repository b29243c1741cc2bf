/**
 * The HTTP client of the service. {@link dev.sortie.client.SortieClient} sends and retries requests, and {@link
 * dev.sortie.client.RemoteJob} has the calls on one job. An error response is thrown as a {@link
 * dev.sortie.client.ServerException}, and a failed connection as a {@link dev.sortie.runtime.error.ProblemException}.
 */
@NullMarked
package dev.sortie.client;

import org.jspecify.annotations.NullMarked;
