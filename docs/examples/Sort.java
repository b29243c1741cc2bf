// Usage: java Sort.java URL INPUT OUTPUT
import module java.net.http;

void main(String[] args) throws Exception {
    if (args.length != 3) {
        System.err.println("Usage: java Sort.java URL INPUT OUTPUT");
        System.exit(1);
    }
    var request = HttpRequest.newBuilder(URI.create(args[0]))
            .version(HttpClient.Version.HTTP_1_1)
            .POST(HttpRequest.BodyPublishers.ofFile(Path.of(args[1])));
    String key = System.getenv("SORTIE_API_KEY");
    if (key != null && !key.isEmpty()) {
        request.header("Authorization", "Bearer " + key);
    }

    // The result gets its name only once it is whole: the copy throws if the download breaks off.
    Path draft = Path.of(args[2] + ".part");
    try (var client = HttpClient.newHttpClient()) {
        var response = client.send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
        try (InputStream body = response.body()) {
            if (response.statusCode() != 200) {
                String problem = new String(body.readAllBytes(), StandardCharsets.UTF_8);
                System.err.println("HTTP " + response.statusCode() + ": " + problem);
                System.exit(1);
            }
            Files.copy(body, draft, StandardCopyOption.REPLACE_EXISTING);
        }
        Files.move(draft, Path.of(args[2]), StandardCopyOption.ATOMIC_MOVE);
    } finally {
        Files.deleteIfExists(draft);
    }
}
