/**
 * The command line. It starts no Spring context, and hands its options as they are to the engine's parser or to a server's.
 * Every failure leaves as a {@link dev.sortie.cli.CommandException}: one line, and an exit code.
 */
@NullMarked
package dev.sortie.cli;

import org.jspecify.annotations.NullMarked;
