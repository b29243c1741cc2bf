/** Writes the results as a Markdown table, an SVG chart and a CSV file. */
package dev.sortie.benchmark.report;
