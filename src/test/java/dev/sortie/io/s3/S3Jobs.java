package dev.sortie.io.s3;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.testing.FaultyProxy;
import dev.sortie.testing.S3Proxy;
import dev.sortie.testing.Service;
import java.io.IOException;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Jobs on the store {@code lake}, which is {@code prefix} in the shared bucket, reached through a faulty proxy. */
record S3Jobs(S3Proxy s3, FaultyProxy proxy, String prefix) {
    static final String GET_PART = "^GET .*Range: bytes=[1-9]";
    static final String CREATE = "^POST \\S*\\?uploads";
    static final String UPLOAD_PART = "^PUT \\S*partNumber=";
    static final String COMPLETE = "^POST \\S*uploadId=";
    static final String PUT_MANIFEST = "^PUT \\S*_manifest.json";

    static S3Jobs under(String prefix) throws IOException {
        S3Proxy s3 = S3Proxy.shared();
        return new S3Jobs(s3, new FaultyProxy(s3.endpoint()), prefix);
    }

    Service configure(Service service) {
        return s3.addStore(service, "lake", prefix).with("sortie.stores.lake.endpoint", proxy.endpoint());
    }

    static void submit(Service service, String id, String query) {
        service.client().put("/v1/jobs/" + id + "?" + query, "").expect(202);
    }

    /** Waits for the job's end, and fails unless that is {@code state}. */
    static JsonNode await(Service service, String id, String state) {
        JsonNode job =
                service.client().get("/v1/jobs/" + id + "?wait=60s").expect(200).json();
        assertThat(job.get("state").asString()).as("%s", job).isEqualTo(state);
        assertNoCredential(job.toString());
        return job;
    }

    static void assertNoCredential(String text) {
        assertThat(text).doesNotContain(S3Proxy.ACCESS_KEY, S3Proxy.SECRET_KEY, "Signature=");
    }

    /** Fails unless {@code output} holds exactly {@code expected}, in the files that its manifest lists if it has one. */
    void assertOutput(String output, String expected) {
        String manifest = prefix + output + "_manifest.json";
        var files = s3.keys(prefix + output).stream()
                .filter(key -> !key.equals(manifest))
                .toList();
        if (output.endsWith("/")) {
            assertThat(JsonMapper.shared().readTree(s3.get(manifest)).findValuesAsString("path"))
                    .map(path -> prefix + output + path)
                    .isEqualTo(files);
        }
        assertThat(files.stream().map(s3::text).collect(Collectors.joining()).equals(expected))
                .as("the output is whole and right")
                .isTrue();
        assertThat(s3.uploads(prefix + output)).isEmpty();
    }
}
