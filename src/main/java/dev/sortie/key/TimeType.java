package dev.sortie.key;

/** Times by their instant. One with no offset is in UTC. */
record TimeType() implements KeyType {
    @Override
    public boolean encode(byte[] text, int from, int to, KeyBuffer key) {
        return Instants.encodeRfc3339(text, from, to, key);
    }

    @Override
    public String expectation() {
        return "a time";
    }

    @Override
    public String toString() {
        return "time";
    }
}
