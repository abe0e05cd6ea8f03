#include "check.h"

enum { COUNT = 150, FORGED = 77 };

// Odd messages are in place, and every third has its own key.
static void matches_single_calls(const aegret_scheme *scheme) {
  size_t key_size = aegret_scheme_key_size(scheme), nonce_size = aegret_scheme_nonce_size(scheme);
  size_t tag_size = aegret_scheme_tag_size(scheme, 0);
  uint8_t *keys[] = {pattern(1, key_size), pattern(2, key_size)};
  uint8_t *nonces = pattern(3, COUNT * nonce_size), *texts[COUNT], *opened[COUNT];
  aegret_cipher *ciphers[2];
  for (size_t i = 0; i < 2; i++) OK(aegret_cipher_new(&ciphers[i], scheme, keys[i], key_size, 0));

  aegret_message messages[COUNT];
  for (unsigned i = 0; i < COUNT; i++) {
    size_t size = i * 37 % 700;
    uint8_t *out = pattern(i, size + tag_size);
    texts[i] = pattern(i, size);
    messages[i] = (aegret_message){
        .out = out, .out_size = size + tag_size,
        .input = i % 2 ? out : texts[i], .input_size = size,
        .ad = nonces, .ad_size = i % 40,
        .nonce = nonces + i * nonce_size, .nonce_size = nonce_size,
        .key = i % 3 ? NULL : keys[1], .key_size = i % 3 ? 0 : key_size};
  }
  OK(aegret_cipher_seal_batch(ciphers[0], messages, COUNT));

  uint8_t *sealed[COUNT];
  for (unsigned i = 0; i < COUNT; i++) {
    aegret_message *m = &messages[i];
    uint8_t expected[800];
    OK(aegret_cipher_seal(ciphers[i % 3 == 0], expected, sizeof expected, NULL, texts[i],
                          m->input_size, m->ad, m->ad_size, m->nonce, m->nonce_size));
    CHECK(same(m->out, expected, m->out_size));
    opened[i] = pattern(0, m->input_size);
    m->input = sealed[i] = m->out;
    m->out = i % 2 ? m->out : opened[i];
    m->out_size = m->input_size;
    m->input_size += tag_size;
  }
  sealed[FORGED][0] ^= 1;
  aegret_status verdicts[COUNT];
  FAILS(INVALID_TAG, aegret_cipher_open_batch(ciphers[0], messages, COUNT, verdicts));
  for (unsigned i = 0; i < COUNT; i++) {
    aegret_message *m = &messages[i];
    CHECK(verdicts[i] == (i == FORGED ? AEGRET_ERR_INVALID_TAG : AEGRET_OK));
    CHECK(i == FORGED ? is_zero(m->out, m->out_size) : same(m->out, texts[i], m->out_size));
    free(texts[i]), free(sealed[i]), free(opened[i]);
  }
  for (size_t i = 0; i < 2; i++) aegret_cipher_free(ciphers[i]), free(keys[i]);
  free(nonces);
}

static void misuse(void) {
  uint8_t in[64] = {0}, out[96] = {0};
  aegret_cipher *cipher;
  aegret_status verdicts[2];
  OK(aegret_cipher_new(&cipher, aegret_scheme_default(), in, 16, 0));
  OK(aegret_cipher_seal_batch(cipher, NULL, 0));
  OK(aegret_cipher_open_batch(cipher, NULL, 0, NULL));
  FAILS(NULL, aegret_cipher_seal_batch(cipher, NULL, 1));

  const aegret_message good = {out, 36, in, 20, NULL, 0, in, 16, NULL, 0};
  aegret_message pair[2];
#define SEALING_FAILS(code, field, value)                                \
  pair[0] = pair[1] = good, pair[1].out = out + 36;                      \
  pair[1].nonce = in + 1, pair[1].field = value;                         \
  CHECK(aegret_cipher_seal_batch(cipher, pair, 2) == AEGRET_ERR_##code); \
  CHECK(is_zero(out, sizeof out))
  SEALING_FAILS(OVERLAP, out, out + 35);
  SEALING_FAILS(OVERLAP, input, out);
  SEALING_FAILS(OVERLAP, input, out + 37);
  SEALING_FAILS(OVERLAP, nonce, out + 71);
  SEALING_FAILS(BUFFER_SIZE, out_size, 35);
  SEALING_FAILS(NONCE_SIZE, nonce_size, 12);
  SEALING_FAILS(KEY_SIZE, key, in);
  SEALING_FAILS(NULL, key_size, 16);

  pair[0] = pair[1] = good;
  FAILS(NULL, aegret_cipher_open_batch(cipher, pair, 2, NULL));
  FAILS(OVERLAP, aegret_cipher_open_batch(cipher, pair, 2, verdicts));
  CHECK(verdicts[0] == AEGRET_ERR_OVERLAP && verdicts[1] == AEGRET_ERR_OVERLAP);

  // A packet shorter than a tag is one more forgery, and does not hold the others up.
  OK(aegret_cipher_seal(cipher, in + 16, 20, NULL, TEXT("ping"), NULL, 0, in, 16));
  pair[0].input_size = 3, pair[1].input = in + 16;
  FAILS(INVALID_TAG, aegret_cipher_open_batch(cipher, pair, 2, verdicts));
  CHECK(verdicts[0] == AEGRET_ERR_INVALID_TAG && verdicts[1] == AEGRET_OK);
  CHECK(same(out, TEXT("ping")));
  aegret_cipher_free(cipher);
}

void test_batches(void) {
  for (size_t i = 0; aegret_scheme_at(i); i++) matches_single_calls(aegret_scheme_at(i));
  misuse();
}
