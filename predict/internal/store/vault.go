package store

import (
	"bytes"
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"encoding/binary"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"time"
)

const (
	keySize        = 32
	keyRounds      = 100_000 // of PBKDF2; part of the format
	keyCommandTime = time.Minute
)

var (
	errNoKey    = errors.New("it is encrypted; set store_key_command to the command that prints its key")
	errWrongKey = errors.New("store_key_command printed the wrong key; nothing was changed")
	errRekeyed  = errors.New("another process has encrypted it; restart this one")
)

// A vault holds the keys of an open store.
type vault struct {
	secret []byte
	hashes cipher.Block
	text   cipher.AEAD // nil when the store is not encrypted
}

func (v vault) seal(plain []byte) []byte {
	if v.text == nil {
		return plain
	}
	return v.text.Seal(nil, nil, plain, nil)
}

func (v vault) unseal(body []byte) ([]byte, error) {
	if v.text == nil {
		return body, nil
	}
	plain, err := v.text.Open(nil, nil, body, nil)
	if err != nil {
		return nil, errDamaged
	}
	return plain, nil
}

// blind keys a hash, so that an encrypted store cannot be tested against guesses. Zero, for unknown, stays zero.
func (v vault) blind(h hash) int64 {
	if h == 0 {
		return 0
	}
	var block [aes.BlockSize]byte
	binary.BigEndian.PutUint64(block[:], uint64(h))
	v.hashes.Encrypt(block[:], block[:])
	return int64(binary.BigEndian.Uint64(block[:]))
}

func (v vault) blindText(text string) int64 { return v.blind(hashOf(text)) }

func runKeyCommand(ctx context.Context, command []string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, keyCommandTime)
	defer cancel()
	program := exec.CommandContext(ctx, command[0], command[1:]...)
	program.WaitDelay = time.Second
	printed, err := program.Output()
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) { // an agent it started may keep the pipe open
		return nil, fmt.Errorf("store_key_command (%s) failed: %w; run it in a terminal to see why", command[0], err)
	}
	// pass prints notes below the key.
	line, _, _ := bytes.Cut(bytes.TrimSpace(printed), []byte("\n"))
	if len(line) == 0 {
		return nil, fmt.Errorf("store_key_command (%s) printed no key", command[0])
	}
	return bytes.TrimSpace(line), nil
}

// unlock reads the keys, upgrades an older format, and encrypts a store that had no key.
func (s *Store) unlock(ctx context.Context, key []byte) (err error) {
	if s.vault, err = s.readVault(ctx, key); err != nil {
		return err
	}
	if err = s.upgrade(ctx); err != nil || key == nil || s.Encrypted() || s.options.ReadOnly {
		return err
	}
	err = s.writeNow(ctx, func(w *writer) error { return w.encrypt(key) })
	if err != nil && !errors.Is(err, errRekeyed) {
		return err
	}
	if s.vault, err = s.readVault(ctx, key); err != nil {
		return err
	}
	return s.scrub(ctx)
}

func (s *Store) readVault(ctx context.Context, key []byte) (vault, error) {
	var secret, salt []byte
	err := whileBusy(ctx, func() error {
		return s.db.QueryRowContext(ctx, "SELECT secret, salt FROM vault").Scan(&secret, &salt)
	})
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return vault{}, errDamaged
	case err != nil:
		return vault{}, err
	case salt == nil:
		return vaultOf(secret)
	case key == nil:
		return vault{}, errNoKey
	}
	lock, err := lockOf(key, salt)
	if err != nil {
		return vault{}, err
	}
	if secret, err = lock.Open(nil, nil, secret, nil); err != nil {
		return vault{}, errWrongKey
	}
	return vaultOf(secret)
}

// vaultOf takes the key for hashes, followed in an encrypted store by the key for text.
func vaultOf(secret []byte) (v vault, err error) {
	if len(secret) != keySize && len(secret) != 2*keySize {
		return v, errDamaged
	}
	v.secret = secret
	if v.hashes, err = aes.NewCipher(secret[:keySize]); err == nil && len(secret) > keySize {
		v.text, err = gcm(secret[keySize:])
	}
	return v, err
}

func (w *writer) encrypt(key []byte) error {
	encrypted, err := vaultOf(slices.Concat(w.vault.secret, randomBytes(keySize)))
	if err != nil {
		return err
	}
	salt := randomBytes(keySize)
	lock, err := lockOf(key, salt)
	if err != nil {
		return err
	}
	for _, table := range sealedTables {
		bodies, err := w.bodies(table)
		if err != nil {
			return err
		}
		if err := w.replaceBodies(table, encrypted, bodies); err != nil {
			return err
		}
	}
	return w.exec("UPDATE vault SET secret = ?, salt = ?", lock.Seal(nil, nil, encrypted.secret, nil), salt)
}

func lockOf(key, salt []byte) (cipher.AEAD, error) {
	stretched, err := pbkdf2.Key(sha256.New, string(key), salt, keyRounds, keySize)
	if err != nil {
		return nil, err
	}
	return gcm(stretched)
}

func gcm(key []byte) (cipher.AEAD, error) {
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

func randomBytes(n int) []byte {
	random := make([]byte, n)
	rand.Read(random)
	return random
}
