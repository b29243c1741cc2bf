package dev.sortie.job;

import dev.sortie.job.model.Manifest;
import dev.sortie.job.model.Progress;

/** A job's committed manifest, with the progress of its running uploads. */
public record JobStatus(Manifest manifest, Progress progress) {}
