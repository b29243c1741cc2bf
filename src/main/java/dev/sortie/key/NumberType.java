package dev.sortie.key;

/** Numbers by their exact decimal value. */
record NumberType() implements KeyType {
    @Override
    public boolean encode(byte[] text, int from, int to, KeyBuffer key) {
        return Decimals.encode(text, from, to, key);
    }

    @Override
    public String expectation() {
        return "a number";
    }

    @Override
    public String toString() {
        return "number";
    }
}
