/**
 * A store that is a prefix in a bucket of Amazon S3, or of a server that speaks its protocol.
 *
 * <p>Every request goes through {@link dev.sortie.io.s3.Bucket}, which retries it and turns its failure into a problem.
 * The SDK's exceptions never leave this package, even as causes: they quote the server, which may quote a credential.
 */
@NullMarked
package dev.sortie.io.s3;

import org.jspecify.annotations.NullMarked;
