#define _POSIX_C_SOURCE 200809L
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

static const uint8_t KEY[32] = {1}, NEXT_KEY[32] = {2};

typedef struct {
  uint8_t bytes[64];
  size_t size;
} packet;

static aegret_link_config end(const char *scheme, char role) {
  return (aegret_link_config){.scheme = aegret_scheme_by_name(scheme), .link_id = {7}, .role = role};
}

static packet ping(aegret_link *link) {
  packet p;
  OK(aegret_link_seal(link, p.bytes, sizeof p.bytes, &p.size, TEXT("ping"), TEXT("ad")));
  CHECK(p.size == 4 + aegret_link_overhead(link));
  return p;
}

// Opens in place.
static aegret_status deliver(aegret_link *link, packet p) {
  size_t size;
  aegret_status status = aegret_link_open(link, p.bytes, p.size, &size, p.bytes, p.size, TEXT("ad"));
  CHECK(status == AEGRET_OK ? size == 4 && same(p.bytes, TEXT("ping"))
                            : size == 0 && !same(p.bytes, TEXT("ping")));
  return status;
}

static void ephemeral(const aegret_scheme *scheme) {
  aegret_link_config config = end(aegret_scheme_name(scheme), 'a');
  size_t key_size = aegret_scheme_key_size(scheme);
  aegret_link *a, *b;
  if (aegret_scheme_nonce_size(scheme) < 16) {
    FAILS(UNSUPPORTED, aegret_link_ephemeral(&a, &config));
    return;
  }
  OK(aegret_link_ephemeral(&a, &config));
  config.role = 'b', config.window = 2;
  OK(aegret_link_ephemeral(&b, &config));
  uint8_t out[64];
  FAILS(NO_KEY, aegret_link_seal(a, out, sizeof out, NULL, NULL, 0, NULL, 0));
  FAILS(KEY_SIZE, aegret_link_install_key(a, 0, KEY, 3));
  OK(aegret_link_install_key(a, 0, KEY, key_size));
  OK(aegret_link_install_key(b, 0, KEY, key_size));

  packet first = ping(a), second = ping(a), third = ping(a), forged = third;
  forged.bytes[6] ^= 1;
  FAILS(INVALID_TAG, deliver(b, forged));
  FAILS(INVALID_TAG, deliver(a, third));
  OK(deliver(b, third));
  OK(deliver(b, second));
  FAILS(REPLAY, deliver(b, second));
  FAILS(TOO_OLD, deliver(b, first));
  OK(deliver(a, ping(b)));

  OK(aegret_link_install_key(a, 9, NEXT_KEY, key_size));
  OK(aegret_link_send_with(a, 9));
  FAILS(UNKNOWN_KEY, deliver(b, ping(a)));
  OK(aegret_link_install_key(b, 9, NEXT_KEY, key_size));
  OK(deliver(b, ping(a)));
  OK(aegret_link_retire_key(a, 0));
  FAILS(KEY_REUSED, aegret_link_install_key(a, 0, KEY, key_size));
  aegret_link_free(a);
  aegret_link_free(b);
}

static void restarts(void) {
  aegret_link_config config_a = end("ascon-aead128", 'a'), config_b = end("ascon-aead128", 'b');
  config_a.tag_size = config_b.tag_size = 8;
  config_a.send_step = 100;
  const char *path = "counters-\xff";
  aegret_store *store, *other;
  aegret_link *a, *b, *twin;
  FAILS(STORE_MISSING, aegret_store_open(&store, path));
  OK(aegret_store_create(&store, path));
  FAILS(STORE_EXISTS, aegret_store_create(&other, path));
  FAILS(STORE_IN_USE, aegret_store_open(&other, path));
  FAILS(STORE_MISSING, aegret_link_resume(&a, store, &config_a));
  OK(aegret_link_create(&a, store, &config_a));
  FAILS(STORE_IN_USE, aegret_link_resume(&twin, store, &config_a));
  aegret_store_free(store);
  OK(aegret_link_ephemeral(&b, &config_b));
  OK(aegret_link_install_key(b, 0, KEY, 16));

  // A crash skips to the next step, and a close skips nothing.
  const char *headers[] = {"0000000000", "0000000064", "0000000065"};
  for (size_t start = 0; start < 3; start++) {
    OK(aegret_link_install_key(a, 0, KEY, 16));
    packet p = ping(a);
    CHECK(p.size == 4 + 13 && is_hex(p.bytes, headers[start]));
    OK(deliver(b, p));
    if (start == 1) {
      OK(aegret_link_close(a));
      FAILS(SPENT, aegret_link_send_with(a, 0));
    }
    aegret_link_free(a);
    OK(aegret_store_open(&store, path));
    FAILS(STORE_EXISTS, aegret_link_create(&a, store, &config_a));
    FAILS(STORE_MISMATCH, aegret_link_resume(&a, store, &config_b));
    OK(aegret_link_resume(&a, store, &config_a));
    aegret_store_free(store);
  }

  int outcome;
  if (fork() == 0) {
    uint8_t out[64];
    _exit(aegret_link_seal(b, out, sizeof out, NULL, NULL, 0, NULL, 0) != AEGRET_ERR_FORKED);
  }
  CHECK(wait(&outcome) > 0 && outcome == 0);
  aegret_link_free(a);
  aegret_link_free(b);
  CHECK(remove(path) == 0);
}

// By the format, it is the keystream of the fleet key under a nonce that names the device.
static void device_key(void) {
  const uint8_t zeros[16] = {0}, nonce[] = "agd\1\0\3\0\0sensor-7";
  uint8_t expected[32], derived[16];
  aegret_cipher *cipher;
  aegret_key *fleet, *device;
  OK(aegret_cipher_new(&cipher, aegret_scheme_default(), KEY, 16, 0));
  OK(aegret_cipher_seal(cipher, expected, 32, NULL, zeros, 16, NULL, 0, nonce, 16));
  OK(aegret_key_import(&fleet, aegret_scheme_default(), KEY, 16));
  FAILS(NULL, aegret_link_device_key(&device, fleet, 3, NULL));
  OK(aegret_link_device_key(&device, fleet, 3, nonce + 8));
  OK(aegret_key_export(device, derived, 16, NULL));
  CHECK(same(derived, expected, 16));
  aegret_cipher_free(cipher);
  aegret_key_free(fleet);
  aegret_key_free(device);
}

void test_links(void) {
  for (size_t i = 0; aegret_scheme_at(i); i++) ephemeral(aegret_scheme_at(i));
  restarts();
  device_key();

  aegret_link *link;
  aegret_link_config config = end("aegis-128l", 0);
  FAILS(ARGUMENT, aegret_link_ephemeral(&link, &config));
  config.role = 'a', config.receive_step = UINT32_MAX;
  FAILS(ARGUMENT, aegret_link_ephemeral(&link, &config));
  config = end("no such scheme", 'a');
  FAILS(NULL, aegret_link_ephemeral(&link, &config));
  FAILS(NULL, aegret_link_create(&link, NULL, &config));
}
