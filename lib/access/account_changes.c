/*
 * Lists and changes accounts on behalf of the current account. A change is first tried on a copy of
 * the record, then logged, and then checked again inside the write that makes it.
 */
#include "account_fields.h"
#include "accounts_private.h"
#include "current_account.h"
#include "gaoku/access/cart.h"
#include "gaoku/store/bulk_edit.h"
#include "gaoku/store/password_store.h"

static const char *const verb_names[] = { "add",    "edit",    "passwd", "role",
					  "enable", "disable", "remove" };

typedef struct {
	Store *store;
	const AccountChange *change;
	/*
	 * The account that is making the change. It is NULL for the operator, a local user with no
	 * account.
	 */
	const Account *actor;
	char *password_id; /* the id of the new password, if the change sets one */
	Record *old;	   /* The account's record as it was before the change. */
} AccountUpdate;

static void account_update_clear(AccountUpdate *update)
{
	g_free(update->password_id);
	record_unref(update->old);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AccountUpdate, account_update_clear)

bool accounts_list(Store *store, RecordFn callback, void *data, GError **error)
{
	g_autoptr(Account) actor = NULL;
	g_autoptr(GError) cause = NULL;

	if (!current_account_load(store, &actor, &cause))
		return current_account_fail(store, BOUNDARY_ACCOUNTS, "accounts list", &cause,
					    error);

	g_autoptr(GPtrArray) accounts = accounts_all(store, error);

	for (size_t i = 0; accounts && i < accounts->len; i++) {
		const Record *record = accounts->pdata[i];
		g_autoptr(Record) summary = account_summary(record);

		if (actor && actor->role > ROLE_ADMIN && !record_is(record, "id", actor->name))
			continue;
		record_copy_field(summary, record, "createTime");
		record_copy_field(summary, record, "updateTime");
		if (!callback(summary, data, error))
			return false;
	}
	return accounts;
}

static bool check_rights(const AccountUpdate *update, const Record *target, GError **error)
{
	const AccountChange *change = update->change;
	const Account *actor = update->actor;
	bool gives_role = change->verb == ACCOUNT_ADD || change->verb == ACCOUNT_ROLE;

	if (!actor || actor->role == ROLE_SUPER_ADMIN ||
	    (change->verb == ACCOUNT_PASSWD && strcmp(actor->name, change->name) == 0))
		return true;
	if (actor->role != ROLE_ADMIN)
		return fail(error, EX_NOPERM, "a %s may change only their own password",
			    role_names[actor->role]);
	if (gives_role && change->role != ROLE_USER)
		return fail(error, EX_NOPERM, "an ADMIN may not give the role %s",
			    role_names[change->role]);
	return !target || record_is(target, "role", role_names[ROLE_USER]) ||
	       fail(error, EX_NOPERM, "an ADMIN manages only USERs, and \"%s\" is not one",
		    change->name);
}

static bool apply_change(Record **record, G_GNUC_UNUSED size_t index, void *data, GError **error)
{
	AccountUpdate *update = data;

	record_unref(update->old);
	update->old = *record ? record_copy(*record) : NULL;
	if (!check_rights(update, *record, error) || !account_apply(record, update->change, error))
		return false;
	if (update->password_id)
		record_set_text(*record, PASSWORD_ID, update->password_id);
	return true;
}

static bool erase_account(Record **record, size_t index, void *update, GError **error)
{
	return check_rights(update, *record, error) && edit_erase(record, index, NULL, error);
}

static bool restore_keys(Record **record, G_GNUC_UNUSED size_t index, void *data,
			 G_GNUC_UNUSED GError **error)
{
	const AccountUpdate *update = data;

	if (*record)
		record_copy_field(*record, update->old, "keys");
	return true;
}

/*
 * After SSH keys are added to an account, checks that no other account has them, and restores the
 * old keys if one does. If two commands give out one key at once, at least one of them sees the
 * other's write.
 */
static bool confirm_keys(AccountUpdate *update, GError **error)
{
	g_autoptr(GError) cause = NULL;

	if (account_check_keys(update->store, update->change, &cause))
		return true;
	if (!account_edit(update->store, update->change->name, restore_keys, update, error))
		return false;
	g_prefix_error(&cause, "did all but change the keys: ");
	return fail_with(error, &cause);
}

/* Erases an account's cart, saved analyses and saved searches. */
static bool erase_owned_data(Store *store, const char *name, GError **error)
{
	g_autoptr(Query) owned = query_equals("owner", name);

	return cart_refresh(store, error) &&
	       store_erase_matching(store, CARTS, owned, NULL, error) &&
	       store_erase_matching(store, SAVED_SEARCHES, owned, NULL, error) &&
	       store_erase_matching(store, ANALYSES, owned, NULL, error);
}

static bool write_account(AccountUpdate *update, GError **error)
{
	const char *name = update->change->name;
	g_autoptr(GError) cause = NULL;

	if (account_edit(update->store, name, apply_change, update, &cause)) {
		const char *former =
			update->password_id ? record_text(update->old, PASSWORD_ID) : NULL;

		return !former || secret_erase(update->store, former, error);
	}
	/*
	 * Erase the new password only if the account was certainly not written. After any other
	 * failure the write may have succeeded, and the account then needs its password.
	 */
	if (update->password_id && (error_is(cause, EX_CANTCREAT) || error_is(cause, EX_NOUSER)))
		secret_erase(update->store, update->password_id, NULL);
	return fail_with(error, &cause);
}

/*
 * Writes a change to an account once it has been checked and logged. Removal disables the account
 * first and erases it last, so an interrupted removal can be run again. One of the removed
 * account's commands may still have been writing, so its data is erased once more when the name is
 * reused.
 */
static bool write_change(AccountUpdate *update, const char *password, GError **error)
{
	const char *name = update->change->name;
	AccountVerb verb = update->change->verb;
	g_autoptr(Record) existing = NULL;

	if (password) {
		update->password_id = password_save(update->store, name, password, error);
		if (!update->password_id)
			return false;
	}
	if (verb == ACCOUNT_ADD && !account_get(update->store, name, &existing, error))
		return false;
	if (verb == ACCOUNT_ADD && !existing && !erase_owned_data(update->store, name, error))
		return false;
	if (!write_account(update, error))
		return false;
	if (verb != ACCOUNT_REMOVE)
		return confirm_keys(update, error);
	return erase_owned_data(update->store, name, error) &&
	       secrets_erase_owned(update->store, name, error) &&
	       account_edit(update->store, name, erase_account, update, error);
}

static bool check_log_and_write(Store *store, const AccountChange *change, const char *action,
				GError **error)
{
	g_autoptr(Account) actor = NULL;
	g_autoptr(Record) next = NULL;
	g_auto(AccountUpdate) update = { store, .change = change };

	if (!current_account_load(store, &actor, error))
		return false;
	update.actor = actor;
	if (!account_check_name(change->name, error) ||
	    !account_get(store, change->name, &next, error))
		return false;
	if (!apply_change(&next, 0, &update, error) || !account_check_keys(store, change, error))
		return false;

	g_autofree char *detail =
		change->verb == ACCOUNT_REMOVE ? NULL : account_difference(update.old, next);
	g_autofree char *password = change->ask_password ? change->ask_password(error) : NULL;

	if (change->ask_password && !password)
		return false;

	bool ok = (!actor || current_account_log(store, action, detail, error)) &&
		  write_change(&update, password, error);

	if (password)
		explicit_bzero(password, strlen(password));
	return ok;
}

bool account_change(Store *store, const AccountChange *change, GError **error)
{
	g_autofree char *action =
		g_strjoin(" ", "accounts", verb_names[change->verb], change->name, NULL);
	g_autoptr(GError) cause = NULL;

	return check_log_and_write(store, change, action, &cause) ||
	       current_account_fail(store, BOUNDARY_ACCOUNTS, action, &cause, error);
}
