/** Starts and stops child processes: servers, local clusters, curl and other commands. */
package dev.sortie.benchmark.processes;
