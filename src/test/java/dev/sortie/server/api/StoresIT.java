package dev.sortie.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.testing.Ports;
import dev.sortie.testing.Response;
import dev.sortie.testing.S3Proxy;
import dev.sortie.testing.Service;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.web.util.UriUtils;
import tools.jackson.databind.JsonNode;

/** Who may use a store, what its listings show, and that no path leads out of it, on a volume and in S3. */
@Tag("slow")
class StoresIT {
    private static final String[] ANN = {"Authorization", "Bearer the-api-key-of-ann"};
    private static final String[] BOB = {"Authorization", "Bearer the-api-key-of-bob"};
    private static final List<String> ODD_NAMES = List.of("c=a%2Fb", "100%", "a b+c", "x;y=1", "größe-日本", "%2E%2E");

    @TempDir
    static Path outside;

    private static Service service;

    @BeforeAll
    static void start() throws IOException {
        S3Proxy s3 = S3Proxy.shared();
        List<String> files = new ArrayList<>(List.of("secret/s.txt", "root-sibling/s.txt"));
        List.of("a.txt", "sub.txt", "sub/x.txt", "sub/y.txt", "sub0.txt", ".sortie-1/draft", ".sortie-2/draft")
                .forEach(name -> files.add("root/d/" + name));
        ODD_NAMES.forEach(name -> files.add("root/odd/" + name + "/f.txt"));
        for (String file : files) {
            s3.put("stores/" + file, "b\na\n");
            Files.createDirectories(outside.resolve(file).getParent());
            Files.writeString(outside.resolve(file), "b\na\n");
        }
        Path links = Files.createDirectory(outside.resolve("root/links"));
        Files.createSymbolicLink(links.resolve("out"), outside.resolve("secret"));
        Files.createSymbolicLink(links.resolve("out.txt"), Path.of("../../secret/s.txt"));
        Files.createSymbolicLink(links.resolve("in.txt"), Path.of("../d/a.txt"));

        service = Service.prepare(
                        "--sortie.api-keys.ann=the-api-key-of-ann",
                        "--sortie.api-keys.bob=the-api-key-of-bob",
                        "--sortie.stores.disk.url=" + outside.resolve("root").toUri(),
                        "--sortie.stores.disk.readers=*",
                        "--sortie.stores.disk.writers=ann",
                        "--sortie.stores.unshared.url=" + outside.toUri())
                .withVariable("LC_ALL", "C.UTF-8")
                .withVariable("SORTIE_STORES_MY_LAKE_URL", "s3://" + S3Proxy.BUCKET + "/stores/root")
                .withVariable("SORTIE_STORES_MY_LAKE_PATH_STYLE", "true")
                .withVariable("SORTIE_STORES_MY_LAKE_READERS", "ann")
                .withVariable("SORTIE_STORES_MY_LAKE_WRITERS", "ann, bob");
        // That store has no endpoint, region or keys of its own.
        s3.environment().forEach(service::withVariable);
        for (String broken : List.of("down", "wrong-key", "no-bucket")) {
            s3.addStore(service, broken, "").with("sortie.stores." + broken + ".readers", "ann");
        }
        service.with("sortie.stores.down.endpoint", "http://127.0.0.1:" + Ports.reserve())
                .with("sortie.stores.wrong-key.secret-key", S3Proxy.SECRET_KEY + "x")
                .with("sortie.stores.no-bucket.url", "s3://missing")
                .restart();
    }

    @AfterAll
    static void stop() throws IOException {
        service.close();
        assertThat(service.log()).doesNotContain(S3Proxy.ACCESS_KEY, S3Proxy.SECRET_KEY, "\tat ");
    }

    private static Response list(String target) {
        return service.client().get("/v1/stores/" + target, ANN);
    }

    private static List<String> names(String target) {
        return list(target).expect(200).json().findValuesAsString("name");
    }

    private static Response submit(String query, String... caller) {
        return service.client().send("POST", "/v1/jobs?" + query, BodyPublishers.noBody(), caller);
    }

    @Test
    void aCallerSeesAndUsesOnlyItsOwnStores() {
        assertThat(service.client().get("/v1/stores", BOB).expect(200).text()).isEqualTo("""
                {"stores":[{"name":"disk","kind":"volume","read":true,"write":false},\
                {"name":"my-lake","kind":"s3","read":false,"write":true}]}""");
        service.client().get("/v1/stores/disk/").expect(401);
        service.client().get("/v1/stores/my-lake/", BOB).expect(403);
        service.client().get("/v1/stores/down/", BOB).expect(404);
        list("unshared/").expect(404);
        submit("input=my-lake/d/a.txt", BOB).expect(403);
        submit("input=disk/d/a.txt&output=disk/bob.txt", BOB).expect(403);
        submit("input=unshared/secret/s.txt", ANN).expect(404);

        String id = submit("input=disk/d/a.txt&output=my-lake/by/bob.txt", BOB)
                .expect(202)
                .json()
                .get("id")
                .asString();

        service.client().get("/v1/jobs/" + id + "?wait=60s", BOB).expect(200);
        assertThat(S3Proxy.shared().text("stores/root/by/bob.txt")).isEqualTo("a\nb\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"disk", "my-lake"})
    void listsADirectoryInPages(String store) {
        List<String> all = List.of("a.txt", "sub.txt", "sub/", "sub0.txt");
        assertThat(list(store + "/d?after=a.txt&limit=2").text()).isEqualTo("""
                {"entries":[{"name":"sub.txt","directory":false,"bytes":4},{"name":"sub/","directory":true}],\
                "next":"sub/"}""");
        for (int limit = 1; limit <= all.size() + 1; limit++) {
            List<String> seen = new ArrayList<>();
            String after = "";
            for (int pages = Math.ceilDiv(all.size(), limit); pages > 0; pages--) {
                JsonNode page = list(store + "/d/?limit=" + limit + "&after=" + after)
                        .expect(200)
                        .json();
                seen.addAll(page.findValuesAsString("name"));
                assertThat(page.get("next").isNull()).isEqualTo(pages == 1);
                after = page.get("next").asString();
            }
            assertThat(seen).isEqualTo(all);
        }
        assertThat(names(store)).contains("d/", "odd/").isEqualTo(names(store + "/"));
        assertThat(names(store + "/missing/")).isEmpty();
        assertThat(names(store + "/d/.sortie-1/")).isEmpty();
        List.of("limit=0", "limit=1001", "after=a/b", "other=1")
                .forEach(query -> list(store + "/?" + query).expect(400));
    }

    @ParameterizedTest
    @ValueSource(strings = {"disk", "my-lake"})
    void listsDirectoriesWithOddNames(String store) {
        assertThat(names(store + "/odd/"))
                .containsExactlyInAnyOrderElementsOf(
                        ODD_NAMES.stream().map(name -> name + "/").toList());
        for (String name : ODD_NAMES) {
            assertThat(names(store + "/odd/" + UriUtils.encode(name, UTF_8) + "/"))
                    .as(name)
                    .containsExactly("f.txt");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"disk", "my-lake"})
    void noPathLeadsOutOfAStore(String store) {
        for (String up : List.of("../", "d/../../", "%2e%2e/", "..%2F", "..%5C", "/", "%00/")) {
            String path = store + "/" + up + "secret/";
            list(path).expect(400);
            submit("input=" + path + "s.txt", ANN).expect(400);
            submit("input=disk/d/a.txt&output=" + path + "new.txt", ANN).expect(400);
        }
        // These are decoded once, to names that do not exist.
        for (String up : List.of("%252e%252e/", "..%252F", "..%3B/", "%EF%BC%8E%EF%BC%8E/")) {
            assertThat(names(store + "/" + up + "secret/")).isEmpty();
            submit("input=" + store + "/" + up + "secret/s.txt", ANN).expect(422);
        }
        submit("input=" + store + "/**/s.txt", ANN).expect(store.equals("disk") ? 403 : 422);
        submit("input=" + store + "/.*/secret/s.txt", ANN).expect(422);
    }

    @Test
    void aSymbolicLinkIsFollowedOnlyWithinAStore() {
        assertThat(names("disk/links/")).containsExactly("in.txt");
        list("disk/links/out/").expect(403);
        List.of("out.txt", "out/s.txt", "out/", "*.txt")
                .forEach(path -> submit("input=disk/links/" + path, ANN).expect(403));
        submit("input=disk/links/in.txt&output=disk/links/out/new.txt", ANN).expect(403);
        assertThat(outside.resolve("secret").toFile().list()).containsExactly("s.txt");
    }

    @Test
    void aBrokenStoreGivesItsCauseAndNoCredential() {
        assertThat(list("down/").expect(502).detail())
                .isEqualTo("down/: The store keeps failing: It accepts no connection.");
        assertThat(list("wrong-key/").expect(502).detail())
                .endsWith(": ListObjectsV2 was answered with 403 SignatureDoesNotMatch.");
        assertThat(submit("input=no-bucket/a.txt", ANN).expect(502).detail()).endsWith("404 NoSuchBucket.");
    }
}
