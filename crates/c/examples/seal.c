// Seals a record under a fresh key, opens it again, and shows that it is tied to its place.
#include <aegret.h>
#include <stdio.h>
#include <stdlib.h>

static void check(aegret_status status) {
  if (status != AEGRET_OK) {
    fprintf(stderr, "%s\n", aegret_status_message(status));
    exit(EXIT_FAILURE);
  }
}

int main(void) {
  const uint8_t record[] = "attack at dawn", place[] = "orders/17";
  uint8_t sealed[128], opened[128];
  size_t sealed_size, opened_size;

  aegret_key *key;
  check(aegret_key_generate(&key, aegret_scheme_default()));
  check(aegret_key_seal(key, sealed, sizeof sealed, &sealed_size, record, sizeof record, place,
                        sizeof place));
  check(aegret_key_open(key, opened, sizeof opened, &opened_size, sealed, sealed_size, place,
                        sizeof place));
  puts((const char *)opened);

  aegret_status elsewhere =
      aegret_key_open(key, opened, sizeof opened, NULL, sealed, sealed_size, NULL, 0);
  puts(aegret_status_message(elsewhere));
  aegret_key_free(key);
  return EXIT_SUCCESS;
}
