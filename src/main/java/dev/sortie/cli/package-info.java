/**
 * The command line. It starts no Spring context. A sort runs in this process ({@code LocalSort}) or on a server ({@code
 * RemoteSort}). It lists directories and S3, and writes split files ({@code StoreOutput}), with the code of jobs. A plain
 * sort must load none of that, as it would start more slowly.
 *
 * <p>Every failure becomes a {@code CommandException}. Subcommands are registered in {@code SortieCommand}.
 */
@NullMarked
package dev.sortie.cli;

import org.jspecify.annotations.NullMarked;
