/** The extension starts afresh, with nothing but its storage. Returns its popup. */
export async function restartExtension(user) {
  await user.closePopup();
  await user.run(async () => {
    await (await AddonManager.getAddonByID("bridge@dombridge")).reload();
    await WebExtensionPolicy.getByID("bridge@dombridge").readyPromise;
  });
  return user.popup();
}
