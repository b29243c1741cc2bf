/**
 * The command line. It starts no Spring context. A sort runs in this process ({@code LocalSort}) or on a server ({@code
 * RemoteSort}). Every failure becomes a {@code CommandException}. Subcommands are registered in {@code SortieCommand}.
 */
@NullMarked
package dev.sortie.cli;

import org.jspecify.annotations.NullMarked;
