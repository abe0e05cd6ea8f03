#include "check.h"

static void round_trip(const aegret_key *key, const aegret_key *twin, size_t size) {
  size_t total = size + aegret_key_overhead(key), written;
  uint8_t *text = pattern(1, size), *sealed = pattern(2, total), *buffer = pattern(1, total);
  FAILS(BUFFER_SIZE, aegret_key_seal(key, sealed, total - 1, NULL, text, size, TEXT("ad")));
  OK(aegret_key_seal(key, sealed, total, &written, text, size, TEXT("ad")));
  OK(aegret_key_seal(key, buffer, total, NULL, buffer, size, TEXT("ad")));
  CHECK(written == total && !same(sealed, buffer, total));

  OK(aegret_key_open(twin, buffer, total, &written, buffer, total, TEXT("ad")));
  CHECK(written == size && same(buffer, text, size));
  FAILS(INVALID_TAG, aegret_key_open(twin, buffer, total, &written, sealed, total, NULL, 0));
  CHECK(written == 0 && is_zero(buffer, size));
  FAILS(INVALID_TAG, aegret_key_open(twin, NULL, 0, NULL, sealed, 3, TEXT("ad")));
  OK(aegret_key_open(twin, buffer, size, NULL, sealed, total, TEXT("ad")));
  CHECK(same(buffer, text, size));
  free(text), free(sealed), free(buffer);
}

void test_keys(void) {
  const aegret_scheme *scheme;
  for (size_t i = 0; (scheme = aegret_scheme_at(i)); i++) {
    aegret_key *key, *twin;
    uint8_t secret[64];
    size_t size;
    OK(aegret_key_generate(&key, scheme));
    FAILS(BUFFER_SIZE, aegret_key_export(key, secret, 15, &size));
    OK(aegret_key_export(key, secret, sizeof secret, &size));
    CHECK(size == aegret_scheme_key_size(scheme) && !is_zero(secret, size));
    OK(aegret_key_import(&twin, aegret_key_scheme(key), secret, size));
    round_trip(key, twin, 0);
    round_trip(key, twin, 1000);
    aegret_key_free(key);
    aegret_key_free(twin);
  }
}
