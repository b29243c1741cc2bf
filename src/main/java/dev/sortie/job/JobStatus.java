package dev.sortie.job;

import dev.sortie.job.model.Manifest;
import dev.sortie.job.model.Progress;

/** A job as a caller sees it: what the catalog holds, and what its uploads have read beyond that. */
public record JobStatus(Manifest manifest, Progress progress) {}
