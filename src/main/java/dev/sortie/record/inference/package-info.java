/**
 * Infers how to read an input, once, before it is sorted. {@code LayoutInference} is the entry point. The steps, in order:
 *
 * <ol>
 *   <li>{@code InputSample} reads the first MiB and finds the line ends.
 *   <li>{@code FormatSniffer} rejects a {@code BinaryFormat}, and asks {@code JsonSniffer} whether the input is JSON.
 *   <li>Otherwise it skips the comment {@code Preamble}, and asks {@code DelimiterSniffer} whether it is a table or text.
 *   <li>{@code HeaderSearch} chooses the delimiter and the header row, using {@code TableShape} to skip titles.
 *   <li>One {@code TypeInference} per key infers its type from the first records, and {@code TypeChecks} corrects that.
 *   <li>{@code HeaderCheck} uses the types to verify that the header is not data, nor the first record a header.
 * </ol>
 *
 * <p>What the request declares overrides inference. Where the sample allows two readings that sort differently, no step
 * guesses: it throws AMBIGUOUS_INPUT with the parameters that would decide. Later parts of a job reuse the first's types.
 */
@NullMarked
package dev.sortie.record.inference;

import org.jspecify.annotations.NullMarked;
