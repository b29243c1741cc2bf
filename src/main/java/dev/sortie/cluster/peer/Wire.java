package dev.sortie.cluster.peer;

/** The peer protocol's constants. A response frame is its kind (1 byte), its length (4 bytes) and its content. */
final class Wire {
    /** The id of the process that asks. */
    static final String FROM = "Sortie-From";

    /** The id of the process that is asked. A process that has taken over its address answers 410. */
    static final String TO = "Sortie-To";

    /** The name of the caller for whom the request is made, percent-encoded. */
    static final String ON_BEHALF_OF = "Sortie-On-Behalf-Of";

    /** The span in which the request is made, or empty. */
    static final String TRACE_PARENT = "traceparent";

    static final String SIGNATURE = "Sortie-Signature";

    /** JSON, followed by its signature. */
    static final byte MESSAGE = 1;

    static final byte DATA = 2;

    /** Like a message, but a {@link Problem}. It ends the response. */
    static final byte PROBLEM = 3;

    /** Like a message, but empty. A response that lacks it was cut short. */
    static final byte END = 4;

    /** Data passes through the heap in pieces of this size, which stay in a core's cache. */
    static final int PIECE = 128 << 10;

    private Wire() {}

    /** A signature names the process that is asked, as another may have taken over its address. */
    static String context(String path, String from, String to, String onBehalfOf, String traceParent) {
        return String.join(" ", path, from, to, onBehalfOf, traceParent);
    }
}
