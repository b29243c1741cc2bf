package dev.sortie.server.security;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.testing.Client;
import dev.sortie.testing.Contract;
import dev.sortie.testing.Lines;
import dev.sortie.testing.OpenIdProvider;
import dev.sortie.testing.Response;
import dev.sortie.testing.Service;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.context.annotation.ClassPathBeanDefinitionScanner;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.type.filter.AnnotationTypeFilter;
import org.springframework.stereotype.Controller;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;
import org.springframework.web.util.UriComponentsBuilder;

/** Every endpoint against every kind of caller. */
@Timeout(120)
@Tag("slow")
class EndpointAccessIT {
    /**
     * Each call is about a job or a store of alice's, who has a key. The columns are: no credential, a wrong key, an expired
     * token, one for another audience, one that names another issuer, one signed by another provider; another caller with a
     * key, and one whose token has the subject alice; a reader with a key, and one with a token; and alice.
     */
    private static final String TABLE = """
                                                   none wrong expired aud iss signer  other other  reader reader  owner
            GET    /                                200   200     200 200 200    200    200   200     200    200    200
            GET    /openapi.yaml                    200   200     200 200 200    200    200   200     200    200    200
            GET    /actuator/health                 200   200     200 200 200    200    200   200     200    200    200
            GET    /actuator/health/liveness        200   200     200 200 200    200    200   200     200    200    200
            GET    /actuator/health/readiness       200   200     200 200 200    200    200   200     200    200    200
            GET    /actuator/prometheus             401   401     401 401 401    401    200   200     200    200    200
            POST   /v1/sort                         401   401     401 401 401    401    200   200     200    200    200
            PUT    /v1/sort                         401   401     401 401 401    401    200   200     200    200    200
            POST   /v1/preview                      401   401     401 401 401    401    200   200     200    200    200
            POST   /v1/jobs                         401   401     401 401 401    401    201   201     201    201    201
            GET    /v1/jobs                         401   401     401 401 401    401    200   200     200    200    200
            PUT    /v1/jobs/{id}                    401   401     401 401 401    401    201   201     201    201    409
            GET    /v1/jobs/{id}                    401   401     401 401 401    401    404   404     200    200    200
            PATCH  /v1/jobs/{id}                    401   401     401 401 401    401    404   404     403    403    200
            DELETE /v1/jobs/{id}                    401   401     401 401 401    401    404   404     403    403    204
            PUT    /v1/jobs/{id}/parts/{part}       401   401     401 401 401    401    404   404     403    403    200
            POST   /v1/jobs/{id}/pass               401   401     401 401 401    401    404   404     204    204    204
            GET    /v1/jobs/{id}/result             401   401     401 401 401    401    404   404     200    200    200
            GET    /v1/stores                       401   401     401 401 401    401    200   200     200    200    200
            GET    /v1/stores/{store}/{path}        401   401     401 401 401    401    404   404     200    200    200
            GET    /v1/usage                        401   401     401 401 401    401    200   200     200    200    200
            GET    /v1/cluster                      401   401     401 401 401    401    200   200     200    200    200
            DELETE /v1/cluster/replicas/{name}      401   401     401 401 401    401    409   409     409    409    409
            """;

    private static final String ALICE = Lines.SECRET + "-of-alice";
    private static final String BOB = Lines.SECRET + "-of-bob";
    private static final String CAROL = Lines.SECRET + "-of-carol";
    private static final String READERS = "carol,oidc:dave";
    private static final AtomicInteger IDS = new AtomicInteger();

    private static Service service;
    private static Client client;

    /** The credential of each column; empty for none. */
    private static List<String> columns;

    record Row(Contract.Operation operation, List<Integer> statuses) {}

    static Stream<Row> rows() {
        return TABLE.lines()
                .skip(1)
                .map(line -> List.of(line.split(" +")))
                .map(cells -> new Row(
                        new Contract.Operation(cells.get(0), cells.get(1)),
                        cells.stream().skip(2).map(Integer::valueOf).toList()));
    }

    @BeforeAll
    static void start() throws IOException {
        OpenIdProvider provider = OpenIdProvider.shared();
        service = provider.trustedBy(Service.prepare().withLake())
                .with("sortie.api-keys.alice", ALICE)
                .with("sortie.api-keys.bob", BOB)
                .with("sortie.api-keys.carol", CAROL)
                .with("sortie.stores.lake.readers", "alice," + READERS)
                .with("sortie.stores.lake.writers", "alice");
        service.restart();
        client = service.client();
        try (OpenIdProvider other = new OpenIdProvider().start()) {
            columns = List.of(
                    "",
                    ALICE + "x",
                    provider.expiredToken("dave"),
                    provider.token("dave", token -> token.getClaims().audience(List.of("another-service"))),
                    provider.token("dave", token -> token.getClaims().issuer(other.issuer())),
                    other.token("dave", token -> token.getClaims().issuer(provider.issuer())),
                    BOB,
                    provider.token("alice"),
                    CAROL,
                    provider.token("dave"),
                    ALICE);
        }
    }

    @AfterAll
    static void stop() throws IOException {
        service.close();
        assertThat(service.log()).doesNotContain(Lines.SECRET, "eyJ", "\tat ", " ERROR ");
    }

    static String[] as(String credential) {
        return credential.isEmpty() ? new String[0] : new String[] {"Authorization", "Bearer " + credential};
    }

    @Test
    void everyEndpointHasARow() {
        List<Contract.Operation> listed = rows().map(Row::operation).toList();
        assertThat(listed).containsExactlyInAnyOrderElementsOf(Contract.OPERATIONS);
        assertThat(listed.stream().map(each -> shape(each.method(), each.path())))
                .containsAll(mappings());
    }

    private static String shape(Object method, String path) {
        return method + " " + path.replaceAll("\\{[^}]+}", "{}");
    }

    /** What the controllers map, whether or not {@code openapi.yaml} has it. */
    private static List<String> mappings() {
        try (GenericApplicationContext context = new GenericApplicationContext()) {
            ClassPathBeanDefinitionScanner scanner = new ClassPathBeanDefinitionScanner(context, false);
            scanner.addIncludeFilter(new AnnotationTypeFilter(Controller.class));
            scanner.setIncludeAnnotationConfig(false);
            scanner.getBeanDefinitionDefaults().setLazyInit(true);
            scanner.scan("dev.sortie");
            context.registerBean(RequestMappingHandlerMapping.class);
            context.refresh();
            List<String> mappings = new ArrayList<>();
            context.getBean(RequestMappingHandlerMapping.class)
                    .getHandlerMethods()
                    .keySet()
                    .forEach(mapping -> {
                        assertThat(mapping.getMethodsCondition().getMethods())
                                .as("the methods of %s", mapping)
                                .isNotEmpty();
                        mapping.getMethodsCondition()
                                .getMethods()
                                .forEach(method ->
                                        mapping.getPatternValues().forEach(path -> mappings.add(shape(method, path))));
                    });
            assertThat(mappings).contains("PUT /v1/sort");
            return mappings;
        }
    }

    @ParameterizedTest
    @MethodSource("rows")
    void answersAsTheTableSays(Row row) {
        Contract.Operation operation = row.operation();
        String id = "job-" + IDS.incrementAndGet();
        boolean addsPart = operation.path().contains("{part}");
        client.put(
                        "/v1/jobs/" + id + "?readers=" + READERS + (addsPart ? "&parts=1" : ""),
                        addsPart ? "" : "b\na\n",
                        as(ALICE))
                .expect(201);

        String target = UriComponentsBuilder.fromPath(operation.path())
                .queryParamIfPresent(
                        "owner",
                        Optional.of("alice")
                                .filter(_ -> operation.parameters("query").containsKey("owner")))
                .queryParamIfPresent(
                        "ttl", Optional.of("1h").filter(_ -> operation.method().equals("PATCH")))
                .build(Map.of("id", id, "part", "1", "store", "lake", "path", "", "name", "local"))
                .toString();
        String body = operation.node().has("requestBody") ? "b\na\n" : "";
        List<Response> answers = columns.stream()
                .map(credential ->
                        client.send(operation.method(), target, BodyPublishers.ofString(body), as(credential)))
                .toList();
        assertThat(answers).map(Response::status).as("%s", operation).isEqualTo(row.statuses());
        assertThat(answers).map(Response::text).noneMatch(text -> text.contains(Lines.SECRET) || text.contains("eyJ"));
    }
}
