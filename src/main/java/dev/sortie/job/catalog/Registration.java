package dev.sortie.job.catalog;

import java.util.UUID;

/**
 * A replica as the catalog knows it.
 *
 * @param id the lasting id of its data directories
 * @param name its address, as it was configured
 * @param process the id of its latest process
 * @param session under which that process proposes commands
 */
public record Registration(String id, String name, String process, UUID session) {}
