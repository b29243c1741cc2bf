package dev.sortie.cluster.peer;

import dev.sortie.job.schema.SchemaJson;
import tools.jackson.databind.json.JsonMapper;

/**
 * Something that one replica can ask of another.
 *
 * @param path with the version of the messages, which must rise with any change that an older replica would misread
 * @param json for the request
 */
public record Endpoint<Q, A>(String path, Class<Q> request, Class<A> answer, JsonMapper json) {
    public Endpoint(String path, Class<Q> request, Class<A> answer) {
        this(path, request, answer, SchemaJson.MAPPER);
    }
}
