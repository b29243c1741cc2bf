package dev.sortie.job.model;

import java.util.UUID;

/**
 * An input that is another job's result in the same order. Its runs are listed for both jobs, so its sort task is done from
 * the start.
 *
 * @param task the index of that task
 * @param parts how many parts the positions of the runs' frames take up
 */
public record SharedResult(int task, UUID job, int parts) {}
