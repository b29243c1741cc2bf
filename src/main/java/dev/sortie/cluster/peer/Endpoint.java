package dev.sortie.cluster.peer;

import dev.sortie.job.schema.SchemaJson;
import tools.jackson.databind.json.JsonMapper;

/**
 * A call between replicas, with the types of its request and its answer.
 *
 * @param path includes a version, which must rise with any change that an older replica would misread
 * @param json the mapper for the request
 */
public record Endpoint<Q, A>(String path, Class<Q> request, Class<A> answer, JsonMapper json) {
    public Endpoint(String path, Class<Q> request, Class<A> answer) {
        this(path, request, answer, SchemaJson.MAPPER);
    }
}
