#include "check.h"

// The CFRG's second test vector for AEGIS-128L, where every empty buffer can be null.
static void known_answer(void) {
  const uint8_t key[16] = {0x10, 1}, nonce[16] = {0x10, 0, 2};
  uint8_t tag[16];
  size_t size;
  aegret_cipher *cipher;
  OK(aegret_cipher_new(&cipher, aegret_scheme_by_name("AEGIS_128l"), key, 16, 0));
  OK(aegret_cipher_seal(cipher, tag, 16, &size, NULL, 0, NULL, 0, nonce, 16));
  CHECK(size == 16 && is_hex(tag, "c2b879a67def9d74e6c14f708bbcc9b4"));
  OK(aegret_cipher_open(cipher, NULL, 0, NULL, tag, 16, NULL, 0, nonce, 16));
  aegret_cipher_free(cipher);
}

static void round_trip(const aegret_cipher *cipher, size_t nonce_size, size_t size) {
  size_t tag_size = aegret_cipher_tag_size(cipher), total = size + tag_size, written;
  uint8_t *nonce = pattern(1, nonce_size), *text = pattern(2, size), *sealed = pattern(3, total);
  uint8_t *out = pattern(4, size), *tag = pattern(5, tag_size);

  OK(aegret_cipher_seal(cipher, sealed, total, &written, text, size, TEXT("ad"), nonce, nonce_size));
  CHECK(written == total);
  OK(aegret_cipher_seal_detached(cipher, out, text, size, tag, tag_size, TEXT("ad"), nonce,
                                 nonce_size));
  CHECK(same(out, sealed, size) && same(tag, sealed + size, tag_size));
  OK(aegret_cipher_open_detached(cipher, out, out, size, tag, tag_size, TEXT("ad"), nonce,
                                 nonce_size));
  CHECK(same(out, text, size));

  FAILS(INVALID_TAG,
        aegret_cipher_open(cipher, out, size, &written, sealed, total, TEXT("aD"), nonce, nonce_size));
  CHECK(written == 0 && is_zero(out, size));
  OK(aegret_cipher_open(cipher, out, size, &written, sealed, total, TEXT("ad"), nonce, nonce_size));
  CHECK(written == size && same(out, text, size));
  free(nonce), free(text), free(sealed), free(out), free(tag);
}

// Slides the output across text, associated data and nonce, which lie in one buffer.
static void overlaps(const aegret_cipher *cipher, size_t nonce_size) {
  enum { TEXT_AT = 150, SIZE = 100, AD_AT = 290, AD = 20, NONCE_AT = 310, ROOM = 500 };
  size_t total = SIZE + aegret_cipher_tag_size(cipher);
  uint8_t *original = pattern(6, ROOM), *buffer = pattern(0, ROOM), *sealed = pattern(0, total);
  OK(aegret_cipher_seal(cipher, sealed, total, NULL, original + TEXT_AT, SIZE, original + AD_AT, AD,
                        original + NONCE_AT, nonce_size));
  for (size_t at = 0; at + total <= ROOM; at++) {
    memcpy(buffer, original, ROOM);
    OK(aegret_cipher_seal(cipher, buffer + at, ROOM - at, NULL, buffer + TEXT_AT, SIZE,
                          buffer + AD_AT, AD, buffer + NONCE_AT, nonce_size));
    CHECK(same(buffer + at, sealed, total) && same(buffer, original, at));
    CHECK(same(buffer + at + total, original + at + total, ROOM - at - total));

    memcpy(buffer, original, ROOM);
    memcpy(buffer + TEXT_AT, sealed, total);
    OK(aegret_cipher_open(cipher, buffer + at, ROOM - at, NULL, buffer + TEXT_AT, total,
                          buffer + AD_AT, AD, buffer + NONCE_AT, nonce_size));
    CHECK(same(buffer + at, original + TEXT_AT, SIZE));
  }
  free(original), free(buffer), free(sealed);
}

static void misuse(void) {
  const aegret_scheme *scheme = aegret_scheme_default();
  uint8_t in[64] = {0}, out[64];
  aegret_cipher *cipher = (aegret_cipher *)(void *)out;
  CHECK(!aegret_scheme_by_name("rot13") && !aegret_scheme_by_name("\xff"));
  CHECK(!aegret_scheme_by_name(NULL) && !aegret_scheme_name(NULL) && !aegret_scheme_key_size(NULL));
  FAILS(KEY_SIZE, aegret_cipher_new(&cipher, scheme, in, 15, 0));
  CHECK(cipher == NULL);
  FAILS(TAG_SIZE, aegret_cipher_new(&cipher, scheme, in, 16, 4));
  FAILS(NULL, aegret_cipher_new(&cipher, NULL, in, 16, 0));
  FAILS(NULL, aegret_cipher_new(&cipher, scheme, NULL, 16, 0));
  FAILS(NULL, aegret_cipher_new(NULL, scheme, in, 16, 0));
  FAILS(NULL, aegret_cipher_seal(NULL, out, 64, NULL, in, 1, NULL, 0, in, 16));
  aegret_cipher_free(NULL);

  OK(aegret_cipher_new(&cipher, scheme, in, 16, 0));
  FAILS(BUFFER_SIZE, aegret_cipher_seal(cipher, out, 16, NULL, in, 1, NULL, 0, in, 16));
  FAILS(BUFFER_SIZE, aegret_cipher_open(cipher, out, 1, NULL, in, 18, NULL, 0, in, 16));
  FAILS(NONCE_SIZE, aegret_cipher_seal(cipher, out, 64, NULL, in, 1, NULL, 0, NULL, 0));
  FAILS(NULL, aegret_cipher_seal(cipher, out, 64, NULL, in, 1, NULL, 1, in, 16));
  FAILS(TOO_LONG, aegret_cipher_seal(cipher, out, 64, NULL, in, SIZE_MAX, NULL, 0, in, 16));
  FAILS(INVALID_TAG, aegret_cipher_open(cipher, out, 64, NULL, in, 15, NULL, 0, in, 16));
  FAILS(TAG_SIZE, aegret_cipher_open_detached(cipher, out, in, 1, in, 8, NULL, 0, in, 16));
  FAILS(OVERLAP, aegret_cipher_seal_detached(cipher, out, in, 8, out + 7, 16, NULL, 0, in, 16));
  aegret_cipher_free(cipher);
}

void test_ciphers(void) {
  known_answer();
  misuse();
  const aegret_scheme *scheme;
  size_t count = 0;
  for (; (scheme = aegret_scheme_at(count)); count++) {
    CHECK(aegret_scheme_by_name(aegret_scheme_name(scheme)) == scheme);
    size_t key_size = aegret_scheme_key_size(scheme), tag_size;
    uint8_t *key = pattern(7, key_size);
    for (size_t i = 0; (tag_size = aegret_scheme_tag_size(scheme, i)); i++) {
      aegret_cipher *cipher;
      OK(aegret_cipher_new(&cipher, scheme, key, key_size, tag_size));
      CHECK(aegret_cipher_tag_size(cipher) == tag_size);
      for (size_t size = 0; size < 300; size++) {
        round_trip(cipher, aegret_scheme_nonce_size(scheme), size);
      }
      overlaps(cipher, aegret_scheme_nonce_size(scheme));
      aegret_cipher_free(cipher);
    }
    free(key);
  }
  CHECK(count >= 14);
}
