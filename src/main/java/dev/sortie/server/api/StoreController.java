package dev.sortie.server.api;

import dev.sortie.io.store.Store;
import dev.sortie.io.store.StorePath;
import dev.sortie.job.store.Stores;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** {@code /v1/stores}: lists a caller's stores and their directories. It never shows where a store is. */
@RestController
record StoreController(Stores stores) {
    record StoreList(List<StoreView> stores) {}

    record StoreView(String name, String kind, boolean read, boolean write) {
        static StoreView of(String name, Stores.Entry entry, String caller) {
            return new StoreView(
                    name, entry.store().isRemote() ? "s3" : "volume", entry.mayRead(caller), entry.mayWrite(caller));
        }
    }

    @GetMapping("/v1/stores")
    ResponseEntity<StoreList> list(HttpServletRequest request) {
        Requests.refuseQuery(request);
        String caller = Requests.caller(request);
        List<StoreView> views = stores.visibleTo(caller).entrySet().stream()
                .map(each -> StoreView.of(each.getKey(), each.getValue(), caller))
                .toList();
        return JsonResponses.current(request, new StoreList(views));
    }

    /** {@code path} is empty, or starts with a slash. */
    @GetMapping("/v1/stores/{name}/{*path}")
    ResponseEntity<DirectoryPage> directory(
            @PathVariable String name, @PathVariable String path, HttpServletRequest request) {
        DirectoryPage.Query query = Requests.query(request, DirectoryPage.Query::parse);
        Store store = stores.forReading(Requests.caller(request), name);
        StorePath directory = StorePath.parse(name + path + (path.endsWith("/") ? "" : "/"));
        return JsonResponses.current(request, DirectoryPage.of(store, directory.path(), query));
    }
}
